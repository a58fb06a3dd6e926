"""Users' text, made safe to print."""


def one_line(text: str) -> str:
    """Names come from users' files, and must not steer a terminal or break a row."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
