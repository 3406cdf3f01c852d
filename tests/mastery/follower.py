"""A client that knows no procedure: it makes each reply's next call, and invents what is asked."""

from itertools import count, cycle


class Follower:
    """`call(tool, **arguments)` gives a reply as JSON. Its words are placeholders."""

    def __init__(self, call, notes="Water finds its level.\n\nIce floats on it."):
        self.call, self.notes = call, notes
        self.numbers, self.turns = count(1000), count()
        self.dimensions = cycle(["recall", "connections", "application", "transfer"])
        self.rules = []

    def run(self, until="", most=400):
        reply = self.call("check_bank")
        for _ in range(most):
            assert reply["status"] == "ok", reply["text"]
            assert len(reply["text"]) < 2500
            if not reply["next"] or reply["data"].get(until):
                return reply
            step = reply["next"][0]
            reply = self.call(step["tool"], **self.filled(step["arguments"], reply["data"]))
        raise AssertionError(f"It is still going: {self.rules[-5:]}")

    def filled(self, arguments, data):
        for step in data.get("steps", [])[:1]:
            self.rules.append(step["rule"])
            for name in step["write"]:
                many, _, field = name.rpartition(".")
                for target in arguments[many] if many else [arguments]:
                    target[field] = self.invented(field, step["choices"])
        return arguments

    def invented(self, field, choices):
        if field == "dimension":
            return next(self.dimensions)
        if field == "options":
            key = next(self.turns) % 4
            return [{"text": f"No. {next(self.numbers)}", "right": n == key} for n in range(4)]
        texts = {"text": self.notes, "hints": ["Read the lesson again."]}
        return choices[0] if choices else texts.get(field, f"Invented {field} {next(self.numbers)}")
