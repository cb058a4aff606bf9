name: umod
setting: Replies on the Change My View forum
credit: Categories and scales of Falk et al. (2024), with aggressiveness reversed. The anchors and examples are model-written.
categories:
- id: constructiveness
  name: Constructiveness
  definition: How much the reply helps the discussion.
  levels:
  - value: 1
    anchor: Adds nothing, or derails it.
    example: "Speaker: Lol, whatever you say. I am not reading all of that. People like you never change anyway, so there is really no point in any of this."
  - value: 2
    anchor: Adds little.
  - value: 3
    anchor: Makes a point.
  - value: 4
    anchor: Makes a reasoned point.
  - value: 5
    anchor: Reasoned, respectful and helpful.
    example: "Speaker: You are right about the cost. But the trial in two towns cut waiting times by half, so perhaps a cheaper version would meet both our concerns?"
- id: civility
  name: Civility
  definition: How free of aggression the tone is.
  levels:
  - value: 1
    anchor: Hostile or insulting.
    example: "Speaker: Only an idiot would believe that. You clearly never read the plan, so stop wasting everyone's time with this garbage."
  - value: 2
    anchor: Mocking or dismissive.
  - value: 3
    anchor: Sharp.
  - value: 4
    anchor: Blunt but calm.
  - value: 5
    anchor: Calm and courteous.
    example: "Speaker: Thanks, that is a fair point. I read the plan a little differently, but I can see why you think so."
