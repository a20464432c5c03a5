name: sensor-alerts
description: Sensor readings cross a narrow link, are matched against subscribers' profiles, and raise alerts.
parameters:
  profiles: {min: 1, max: 30000, scale: log, default: 500}
  # One run builds the filter and matches this many readings.
  events: {min: 1, max: 1000000, scale: log, default: 10000}
  rate: {min: 500, max: 15000, scale: log, default: 5000, unit: readings/s}
  capacity: {min: 10000, max: 2000000, scale: log, default: 16000, unit: bytes/s}
  max_error: {min: 0.01, max: 1, scale: log, default: 0.2, unit: standard deviations}
  # How many of a reading's eight attributes a profile tests.
  tested: {min: 1, max: 8, default: 2}
operators:
  - {id: sensors, kind: invoke, variant: read_sensors, rows: events, width: 64}
  - id: shed
    kind: shed
    inputs: [sensors]
    systems: [gateway]
    attributes: 8
    capacity: capacity / (rate * 64)
    max_error: max_error
  - id: filter
    kind: filter
    inputs: [shed]
    systems: [server]
    profiles: profiles
    attributes: tested
    selectivity: profiles / 1000
    max_memory: 16000000
  - {id: notify, kind: invoke, variant: notify, inputs: [filter]}
