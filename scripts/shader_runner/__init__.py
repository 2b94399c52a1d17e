"""Runs a Shadertoy or ISF shader in plain OpenGL, one draw a pass, with its text given to the driver as it is.

It is a second opinion on postfx, so it shares no code with it and optimises nothing.
"""


class Refused(Exception):
    """The runner or the driver cannot draw this."""
