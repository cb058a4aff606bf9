"""Words that stand before or after a name and are no part of it."""

# Case, accents and stops are ignored.
TITLES = {
    "female": """
        Mrs Ms Miss Madam Dame Lady Baroness Frau Mme Mlle Madame Señora Sra Doña Signora
        Mevrouw Gospa Pani גב' גברת
    """,
    "male": """
        Mr Sir Lord Herr Monsieur Señor Signor Heer Gospod מר
    """,
    "chair": """
        Chair Chairman Chairwoman Chairperson Präsident Präsidentin Vizepräsident
        Vizepräsidentin Vorsitzender Vorsitzende Voorzitter היו"ר יו"ר
    """,
    "other": """
        The Rt Right Hon Honorable Honourable L'hon Dr Prof Professor Mag Ing Rev Reverend Vice
        Acting Senator Sen Representative Rep Congressman Congresswoman Deputy Teachta
        Councillor Councilmember Cllr Alderman Mayor Governor Gov President Secretary Minister
        Ambassador Commissioner Judge Justice General Admiral Colonel Ranking Member MK Abg
        Abgeordneter Abgeordnete Onorevole ח"כ חה"כ חבר חברת הכנסת השר השרה ד"ר פרופ' עו"ד רו"ח
        הרב
    """,
    "honours": """
        MP TD MEP MSP MdB QC KC OBE MBE CBE PhD Esq
    """,
    "generation": """
        Jr Sr II III IV
    """,
}
