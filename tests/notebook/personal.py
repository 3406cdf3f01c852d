from handrail.personal import PersonalData
from tests.notebook.actions import notebook

PERSONAL_DATA = PersonalData(workbench=notebook)
