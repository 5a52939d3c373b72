from tests import generated_types


def test_the_browsers_message_types_are_those_of_the_protocol():
    assert generated_types.FILE.read_text() == generated_types.text(), "run `make docs`"
