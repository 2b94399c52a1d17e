"""Runs a resource pack's post effect and particle shaders in plain OpenGL, one draw a pass.

It is a second opinion on postfx, so it shares no code with it and optimises nothing. It follows the game's formats
from 1.16 to 26.4, and has not been compared with a running game. It draws no world: a picture stands for that.
"""


class Refused(Exception):
    """The game would not load or run this."""
