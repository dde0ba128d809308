"""The pages' templates, on top of those that notebooks use."""

from jinja2 import ChoiceLoader, PackageLoader

from autograder.reporting import html

_LOADERS = [PackageLoader("autograder.classroom.pages"), PackageLoader("autograder.reporting")]
templates = html.templates.overlay(loader=ChoiceLoader(_LOADERS))
