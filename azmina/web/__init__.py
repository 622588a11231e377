"""The Dash app. The address holds the whole view, and each page is a function of it."""
