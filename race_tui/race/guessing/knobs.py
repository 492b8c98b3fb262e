K = {}


def knob(name, default):
    return K.get(name, default)
