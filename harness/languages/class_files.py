"""Reads just enough of a Java class file to tell whether a program can start from it."""

from __future__ import annotations

import io

_TEXT, _CLASS, _LONG, _DOUBLE = 1, 7, 5, 6
# The size of each other kind of constant, by its tag (the JVM specification, section 4.4).
_CONSTANT_BYTES = {5: 8, 6: 8, 8: 2, 15: 3, 16: 2, 19: 2, 20: 2}
_USUAL_CONSTANT_BYTES = 4
_PRIVATE = 0x2
_MAIN_SIGNATURES = ("([Ljava/lang/String;)V", "()V")
_STATIC = 0x8
_FIRST_WITH_INSTANCE_MAIN = 69  # Java 25


def main_class(content: bytes) -> str | None:
    """The class's full name if it has a `main` method. `content` must come from javac."""
    stream = io.BytesIO(content)

    def number(size: int = 2) -> int:
        return int.from_bytes(stream.read(size))

    stream.seek(6)
    version, count = number(), number()
    texts, classes = {}, {}
    index = 1
    while index < count:
        tag = number(1)
        if tag == _TEXT:
            texts[index] = stream.read(number()).decode(errors="replace")
        elif tag == _CLASS:
            classes[index] = number()
        else:
            stream.read(_CONSTANT_BYTES.get(tag, _USUAL_CONSTANT_BYTES))
        index += 2 if tag in (_LONG, _DOUBLE) else 1

    _access, this, _parent = number(), number(), number()
    stream.read(2 * number())
    for _members in ("fields", "methods"):
        for _ in range(number()):
            access, name, signature = number(), texts[number()], texts[number()]
            for _ in range(number()):
                number()
                stream.read(number(4))
            if name != "main" or access & _PRIVATE or signature not in _MAIN_SIGNATURES:
                continue
            classic = access & _STATIC and signature == _MAIN_SIGNATURES[0]
            if classic or version >= _FIRST_WITH_INSTANCE_MAIN:
                return texts[classes[this]].replace("/", ".")
    return None
