from .course import use_language as use_language
from .interactive.asking import question as question
from .interactive.checks import check as check
from .interactive.finishing import finish as finish
from .interactive.hints import hint as hint
from .interactive.hints import solution as solution
from .mode import handout as handout
from .mode import own_numbers as own_numbers
