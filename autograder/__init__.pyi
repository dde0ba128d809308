from .notebook.checks import check as check
from .notebook.finishing import finish as finish
from .notebook.hints import hint as hint
from .notebook.hints import solution as solution
from .notebook.mode import handout as handout
