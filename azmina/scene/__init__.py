"""One description of an animation, which the screen and every export draw."""
