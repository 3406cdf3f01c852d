"""An invented instance in the files of INRC-II."""

FILES = {
    "Sc": """SCENARIO = n002w1
WEEKS = 1
SKILLS = 2
Head
Nurse
SHIFT_TYPES = 2
Early (1,5)
Night (2,3)
FORBIDDEN_SHIFT_TYPES_SUCCESSIONS
Early 0
Night 1 Early

CONTRACTS = 1
Full (3,5) (2,4) (2,3) 1 1
NURSES = 2
Ann Full 2 Head Nurse
Bob Full 1 Nurse
""",
    "H0": """HISTORY
0 n002w1
NURSE_HISTORY
Ann 0 0 Night 1 4 0
Bob 0 0 None 0 0 1
""",
    "WD": """WEEK_DATA
n002w1
REQUIREMENTS
Early Head (0,0) (0,0) (1,1) (0,1) (0,0) (0,0) (0,0)
Night Nurse (0,1) (0,1) (1,1) (1,1) (0,1) (0,1) (0,0)
SHIFT_OFF_REQUESTS = 1
Bob Any Thu
""",
}
