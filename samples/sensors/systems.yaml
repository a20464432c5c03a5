description: >-
  The filter and shed entries are measured by `breakeven calibrate`. The sensors, the link and the notifications
  are assumed.
systems:
  gateway:
    operators:
      invoke/read_sensors: {out: 0.0001}
  server:
    operators:
      # The narrow link.
      transfer/gateway: {in_bytes: 0.0005}
      invoke/notify: {in: 0.0001}
