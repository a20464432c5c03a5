# Spans follow no convention for operators, so there are no rules: a span that is named after a kind is that kind,
# and any other is an `invoke` of its name. An attribute is looked for on the span, then on its resource.
attributes:
  system: [breakeven.system, service.name]
  host: [host.name, host.id]
  rows_in: [breakeven.rows_in, rows_in]
  rows_in2: [breakeven.rows_in2, rows_in2]
  rows_out: [breakeven.rows_out, rows_out, db.response.returned_rows, messaging.batch.message_count]
  bytes_in: [breakeven.bytes_in, bytes_in]
  bytes_in2: [breakeven.bytes_in2, bytes_in2]
  bytes_out: [breakeven.bytes_out, bytes_out]
