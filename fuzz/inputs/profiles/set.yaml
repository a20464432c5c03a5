attributes: {a: {kind: integer, min: -100, max: 100}}
types:
  reading: {price: {kind: decimal, places: 2}, level: {kind: enumeration, values: [low, high]}, region: text}
profiles:
  P1: a > 20 and a <= 40
  P2: {type: reading, where: "level > 'low' and price between 0.5 and 9 and region in ('n', 's')"}
=
{"type": "reading", "a": 40, "level": "high", "price": 1.25, "region": "n"}
{"a": 21}
