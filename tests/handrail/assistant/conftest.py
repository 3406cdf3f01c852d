import pytest

from tests.handrail.assistant.chat import Chat, model  # noqa: F401
from tests.notebook.actions import notebook
from tests.support import person


@pytest.fixture
def chat(db, model):  # noqa: F811
    ada = person("ada", "student")
    return Chat(model, ada, notebook.create(ada, "A title that no model is told"))
