name: europolis-dqi
setting: Citizens' small-group discussions of immigration
credit: Categories and scales of Gerber, Bächtiger, Shikano, Reber and Rohr (2018). The anchors and examples are model-written.
categories:
- id: justification
  name: Justification
  definition: How fully the speaker gives reasons.
  levels:
  - value: 0
    anchor: No reason.
    example: "Speaker: We should keep the library open. That is my view, it has always been my view, and I want it written down. Keep it open. That is all that I have to say today."
  - value: 1
    anchor: A reason or example, not linked to the position.
  - value: 2
    anchor: One reason, linked to the position.
  - value: 3
    anchor: Several reasons, each fully explained.
    example: "Speaker: We should keep the library open. Pupils without a desk at home need it, so closing it would lower their grades. Jobseekers rely on its computers, so closing it would also raise unemployment costs."
- id: common_good
  name: Common good
  definition: Whose good the speaker appeals to.
  levels:
  - value: 0
    anchor: No appeal to a common good.
    example: "Speaker: I did not follow the last question. Are we still on the forms, or have we moved on to the next page of the booklet already?"
  - value: 1
    anchor: The good of their own country.
  - value: 2
    anchor: The good of Europe, the world or the worst off.
    example: "Speaker: We have to think of what is best for all of Europe, and for the poorest people in the world, not only of what suits each of us."
- id: respect
  name: Respect
  definition: How the speaker talks about immigrants.
  levels:
  - value: 0
    anchor: Degrades or blames them.
    example: "Speaker: These immigrants are lazy and dishonest. They come only to live off our money, and they bring nothing but crime and dirt with them."
  - value: 1
    anchor: Neutral, or no mention.
  - value: 2
    anchor: Praises them or shows sympathy.
    example: "Speaker: These immigrants are brave and work hard. They have been through a great deal, and they deserve the same dignity as any one of us."
- id: interactivity
  name: Interactivity
  definition: Whether the speaker refers to another participant's argument.
  levels:
  - value: 0
    anchor: No such reference.
    example: "Speaker: The border checks take a long time in summer, and the offices in the north are open only three days a week at present."
  - value: 1
    anchor: Agrees with, disputes or mentions one.
    example: "Speaker: I agree with what the lady just said about border checks, and to answer your objection, sir, your point holds only in summer."
- id: storytelling
  name: Storytelling
  definition: Whether the speaker tells of personal experience.
  levels:
  - value: 0
    anchor: Only general statements.
    example: "Speaker: Work permits should be issued faster. Long waits harm employers and workers, and a single European procedure would be simpler for all."
  - value: 1
    anchor: Tells what they or people they know lived through.
    example: "Speaker: When I moved abroad I waited nine months for my work permit. My wife and I lived on her savings, and I still remember that winter."
