version: 1
fit: {runs: 10147, median_error: 0.19, correlation: 0.44, drift: 0.2}
systems:
  postgres:
    type: dbms
    properties: {transactional: true, persistent: true}
    operators:
      groupby: {fixed: 0.63201, in: 0.00019372, out_log_out: 0.000046401, spread: 0.291, runs: 105, measured: {in: [0.0, 621984.0], out: [0.0, 124556.0], in_width: [40.0, 40.0], out_width: [24.0, 24.0]}}
      invoke/read_csv: {fixed: 1.1803, out: 0.00047376, sqrt_out: 0.022806, spread: 0.261, runs: 191, measured: {out: [10.0, 918109.0], out_width: [24.0, 32.0]}}
      invoke/read_table: {fixed: 0.42461, out: 1.419e-7, spread: 0.43, runs: 600, measured: {out: [10.0, 962557.0], out_width: [32.0, 32.0]}}
      invoke/write_csv: {fixed: 0.26927, in: 0.00054403, spread: 0.281, runs: 152, measured: {in: [0.0, 195252.0], in_width: [48.0, 48.0]}}
      invoke/write_table: {fixed: 0.5412, in: 0.00019266, sqrt_in: 0.0035206, spread: 0.34, runs: 600, measured: {in: [0.0, 124556.0], in_width: [24.0, 24.0]}}
      join: {fixed: 0.66082, in2_log_in2: 0.000027839, sqrt_out: 0.022319, in_over_1000: 0.00028777, in_over_20000: 0.00025079, spread: 0.269, runs: 231, measured: {in: [0.0, 364629.0], in2: [2.0, 541390.0], out: [0.0, 195252.0], in_width: [32.0, 32.0], in2_width: [24.0, 24.0], out_width: [48.0, 48.0]}}
      orderby: {fixed: 0.57256, in_log_in: 0.000037625, spread: 0.3, runs: 100, measured: {in: [0.0, 124556.0], out: [0.0, 124556.0], in_width: [24.0, 24.0], out_width: [24.0, 24.0]}}
      selection: {fixed: 0.69223, in: 0.000055018, out: 0.00021281, spread: 0.272, runs: 550, measured: {in: [10.0, 962557.0], out: [0.0, 699832.0], in_width: [24.0, 32.0], out_width: [24.0, 32.0]}}
      transfer/duckdb: {fixed: 3.0373, in_bytes: 0.000024496, sqrt_in: 0.027988, spread: 0.236, runs: 175, measured: {in: [0.0, 454737.0], out: [0.0, 454737.0], in_width: [24.0, 48.0], out_width: [24.0, 48.0]}}
      transfer/pandas: {fixed: 2.027, in: 0.00015631, sqrt_in: 0.079465, in_over_20000: 0.00035959, spread: 0.276, runs: 207, measured: {in: [0.0, 706394.0], out: [0.0, 706394.0], in_width: [24.0, 48.0], out_width: [24.0, 48.0]}}
      transfer/polars: {fixed: 1.8007, in_bytes: 0.000021782, sqrt_in: 0.036682, spread: 0.276, runs: 185, measured: {in: [0.0, 928612.0], out: [0.0, 928612.0], in_width: [24.0, 48.0], out_width: [24.0, 48.0]}}
      transfer/python: {fixed: 1.6841, in_bytes: 0.000033439, sqrt_in: 0.03173, spread: 0.328, runs: 185, measured: {in: [0.0, 873589.0], out: [0.0, 873589.0], in_width: [24.0, 48.0], out_width: [24.0, 48.0]}}
      transfer/sqlite: {fixed: 1.8968, in: 0.000030493, in_bytes: 0.000058378, sqrt_in: 0.03763, spread: 0.303, runs: 195, measured: {in: [0.0, 641352.0], out: [0.0, 641352.0], in_width: [24.0, 48.0], out_width: [24.0, 48.0]}}
      translation: {fixed: 0.60538, in: 0.00035372, spread: 0.339, runs: 95, measured: {in: [0.0, 621984.0], out: [0.0, 621984.0], in_width: [32.0, 32.0], out_width: [40.0, 40.0]}}
    processes:
      enrich-orders:
        operators:
          read_customers:
            invoke/read_csv: {fixed: 1.2195, out: 0.000416, sqrt_out: 0.023852, spread: 0.231, runs: 100, measured: {out: [11.0, 873589.0], out_width: [24.0, 24.0]}}
          keep_recent:
            selection: {fixed: 0.77737, in: 0.000055998, out: 0.00024141, spread: 0.245, runs: 350, measured: {in: [10.0, 962557.0], out: [0.0, 364629.0], in_width: [32.0, 32.0], out_width: [32.0, 32.0]}}
          keep_active:
            selection: {fixed: 0.5673, in: 0.000057029, out: 0.00016704, sqrt_out: 0.0080308, spread: 0.264, runs: 103, measured: {in: [10.0, 873589.0], out: [3.0, 699832.0], in_width: [24.0, 24.0], out_width: [24.0, 24.0]}}
      sales-report:
        operators:
          read_orders:
            invoke/read_csv: {fixed: 1.1484, out: 0.00055103, sqrt_out: 0.018569, spread: 0.255, runs: 91, measured: {out: [10.0, 918109.0], out_width: [32.0, 32.0]}}
          keep_recent:
            selection: {fixed: 0.66005, in: 0.00006561, out: 0.00018743, spread: 0.3, runs: 97, measured: {in: [11.0, 928612.0], out: [0.0, 621984.0], in_width: [32.0, 32.0], out_width: [32.0, 32.0]}}
  sqlite:
    type: dbms
    properties: {transactional: true, persistent: false}
    operators:
      groupby: {fixed: 0.11966, in: 0.00063949, spread: 0.292, runs: 98, measured: {in: [0.0, 315466.0], out: [0.0, 82184.0], in_width: [40.0, 40.0], out_width: [24.0, 24.0]}}
      invoke/read_csv: {fixed: 0.54085, out: 0.0017718, spread: 0.224, runs: 195, measured: {out: [10.0, 946661.0], out_width: [24.0, 32.0]}}
      invoke/write_csv: {fixed: 0.25317, in: 0.0031697, spread: 0.228, runs: 81, measured: {in: [0.0, 195252.0], in_width: [48.0, 48.0]}}
      join: {fixed: 0.17266, in: 0.000076773, in2: 0.000076773, out: 0.00029833, in2_log_in2: 0.000045493, in2_over_200000: 0.0011396, spread: 0.242, runs: 73, measured: {in: [0.0, 159727.0], in2: [4.0, 699832.0], out: [0.0, 127761.0], in_width: [32.0, 32.0], in2_width: [24.0, 24.0], out_width: [48.0, 48.0]}}
      orderby: {fixed: 0.099354, in_log_in: 0.000064558, spread: 0.349, runs: 106, measured: {in: [0.0, 82184.0], out: [0.0, 82184.0], in_width: [24.0, 24.0], out_width: [24.0, 24.0]}}
      selection: {fixed: 0.10605, in: 0.000046729, out_bytes: 5.3165e-6, sqrt_in: 0.0014232, spread: 0.276, runs: 258, measured: {in: [10.0, 946661.0], out: [0.0, 621984.0], in_width: [24.0, 32.0], out_width: [24.0, 32.0]}}
      transfer/duckdb: {fixed: 1.599, in: 0.0012792, spread: 0.251, runs: 71, measured: {in: [1.0, 641352.0], out: [1.0, 641352.0], in_width: [24.0, 48.0], out_width: [24.0, 48.0]}}
      transfer/pandas: {fixed: 0.97275, in: 0.001059, sqrt_in: 0.034335, spread: 0.281, runs: 66, measured: {in: [0.0, 928612.0], out: [0.0, 928612.0], in_width: [24.0, 48.0], out_width: [24.0, 48.0]}}
      transfer/polars: {fixed: 0.66789, in: 0.00047209, in_bytes: 0.000024949, spread: 0.237, runs: 64, measured: {in: [0.0, 526086.0], out: [0.0, 526086.0], in_width: [24.0, 48.0], out_width: [24.0, 48.0]}}
      transfer/postgres: {fixed: 1.2957, in: 0.0021124, sqrt_in: 0.027747, spread: 0.243, runs: 143, measured: {in: [1.0, 763534.0], out: [1.0, 763534.0], in_width: [24.0, 48.0], out_width: [24.0, 48.0]}}
      transfer/python: {fixed: 0.52081, in: 0.0014584, spread: 0.346, runs: 70, measured: {in: [1.0, 699832.0], out: [1.0, 699832.0], in_width: [24.0, 48.0], out_width: [24.0, 48.0]}}
      translation: {fixed: 0.092089, in: 0.00028015, spread: 0.354, runs: 89, measured: {in: [0.0, 621984.0], out: [0.0, 621984.0], in_width: [32.0, 32.0], out_width: [40.0, 40.0]}}
    processes:
      enrich-orders:
        operators:
          read_customers:
            invoke/read_csv: {fixed: 0.54305, out: 0.0016466, spread: 0.195, runs: 95, measured: {out: [10.0, 946661.0], out_width: [24.0, 24.0]}}
          keep_recent:
            selection: {fixed: 0.093717, in: 0.000035057, out_bytes: 4.6991e-6, sqrt_in: 0.0026608, in_over_500000: 0.00010804, spread: 0.271, runs: 55, measured: {in: [10.0, 763534.0], out: [1.0, 159727.0], in_width: [32.0, 32.0], out_width: [32.0, 32.0]}}
          keep_active:
            selection: {fixed: 0.11741, in: 0.000045364, out_bytes: 5.9377e-6, sqrt_in: 0.00038226, spread: 0.262, runs: 100, measured: {in: [11.0, 946661.0], out: [3.0, 457466.0], in_width: [24.0, 24.0], out_width: [24.0, 24.0]}}
      sales-report:
        operators:
          read_orders:
            invoke/read_csv: {fixed: 0.532, out: 0.001935, spread: 0.262, runs: 100, measured: {out: [10.0, 918109.0], out_width: [32.0, 32.0]}}
          keep_recent:
            selection: {fixed: 0.10101, in: 0.00004945, out_bytes: 4.8859e-6, sqrt_in: 0.0021492, spread: 0.304, runs: 103, measured: {in: [10.0, 928612.0], out: [0.0, 621984.0], in_width: [32.0, 32.0], out_width: [32.0, 32.0]}}
  duckdb:
    type: dbms
    properties: {transactional: true, persistent: false}
    operators:
      groupby: {fixed: 1.4955, in: 0.000029129, out_log_out: 6.229e-6, spread: 0.269, runs: 93, measured: {in: [0.0, 621984.0], out: [0.0, 82184.0], in_width: [40.0, 40.0], out_width: [24.0, 24.0]}}
      invoke/read_csv: {fixed: 2.4869, out: 0.00011523, sqrt_out: 0.015361, spread: 0.248, runs: 205, measured: {out: [12.0, 946661.0], out_width: [24.0, 32.0]}}
      invoke/write_csv: {fixed: 1.1096, sqrt_in: 0.023151, in_over_2000: 0.00038187, spread: 0.187, runs: 86, measured: {in: [0.0, 118351.0], in_width: [48.0, 48.0]}}
      join: {fixed: 1.9592, in: 4.0685e-7, in2: 4.0685e-7, out: 0.000097026, sqrt_in2: 0.0042054, spread: 0.263, runs: 64, measured: {in: [1.0, 264310.0], in2: [2.0, 432516.0], out: [0.0, 118351.0], in_width: [32.0, 32.0], in2_width: [24.0, 24.0], out_width: [48.0, 48.0]}}
      orderby: {fixed: 1.3051, in_log_in: 4.9778e-6, sqrt_in: 0.013712, spread: 0.347, runs: 95, measured: {in: [0.0, 70250.0], out: [0.0, 70250.0], in_width: [24.0, 24.0], out_width: [24.0, 24.0]}}
      selection: {fixed: 1.0667, in: 2.324e-6, out_bytes: 9.8999e-7, sqrt_in: 0.0016578, spread: 0.241, runs: 233, measured: {in: [10.0, 946661.0], out: [0.0, 621984.0], in_width: [24.0, 32.0], out_width: [24.0, 32.0]}}
      transfer/pandas: {fixed: 3.8622, sqrt_in: 0.015478, spread: 0.27, runs: 57, measured: {in: [0.0, 220015.0], out: [0.0, 220015.0], in_width: [24.0, 48.0], out_width: [24.0, 48.0]}}
      transfer/polars: {fixed: 3.2576, in: 9.9875e-6, sqrt_in: 0.0093751, spread: 0.393, runs: 62, measured: {in: [2.0, 624662.0], out: [2.0, 624662.0], in_width: [24.0, 48.0], out_width: [24.0, 48.0]}}
      transfer/postgres: {fixed: 4.1822, in: 0.0011172, spread: 0.233, runs: 140, measured: {in: [0.0, 555039.0], out: [0.0, 555039.0], in_width: [24.0, 48.0], out_width: [24.0, 48.0]}}
      transfer/python: {fixed: 3.462, in: 0.00027112, spread: 0.394, runs: 46, measured: {in: [0.0, 624662.0], out: [0.0, 624662.0], in_width: [24.0, 48.0], out_width: [24.0, 48.0]}}
      transfer/sqlite: {fixed: 3.5349, in_bytes: 0.000039191, spread: 0.222, runs: 61, measured: {in: [0.0, 706394.0], out: [0.0, 706394.0], in_width: [24.0, 48.0], out_width: [24.0, 48.0]}}
      translation: {fixed: 0.97327, in: 0.00001154, sqrt_in: 0.0095508, spread: 0.263, runs: 91, measured: {in: [0.0, 621984.0], out: [0.0, 621984.0], in_width: [32.0, 32.0], out_width: [40.0, 40.0]}}
    processes:
      enrich-orders:
        operators:
          read_customers:
            invoke/read_csv: {fixed: 2.4361, out: 0.0001117, sqrt_out: 0.0096708, spread: 0.205, runs: 99, measured: {out: [12.0, 946661.0], out_width: [24.0, 24.0]}}
          keep_active:
            selection: {fixed: 1.0558, in: 3.2021e-6, out_bytes: 8.0728e-7, sqrt_in: 0.0015495, spread: 0.182, runs: 99, measured: {in: [12.0, 946661.0], out: [2.0, 432516.0], in_width: [24.0, 24.0], out_width: [24.0, 24.0]}}
          keep_recent:
            selection: {fixed: 1.0684, in: 1.4168e-6, out_bytes: 7.5965e-7, sqrt_in: 0.0019855, spread: 0.252, runs: 44, measured: {in: [11.0, 555039.0], out: [1.0, 264310.0], in_width: [32.0, 32.0], out_width: [32.0, 32.0]}}
      sales-report:
        operators:
          read_orders:
            invoke/read_csv: {fixed: 2.4996, out: 0.00011764, sqrt_out: 0.023368, spread: 0.214, runs: 106, measured: {out: [14.0, 928612.0], out_width: [32.0, 32.0]}}
          keep_recent:
            selection: {fixed: 1.2042, in: 1.8262e-6, out_bytes: 1.3378e-6, sqrt_in: 0.0022885, spread: 0.244, runs: 90, measured: {in: [10.0, 844799.0], out: [0.0, 621984.0], in_width: [32.0, 32.0], out_width: [32.0, 32.0]}}
  polars:
    type: dataframe
    properties: {transactional: false, persistent: false}
    operators:
      groupby: {fixed: 0.51555, in: 0.000032509, out: 0.0001539, spread: 0.395, runs: 116, measured: {in: [0.0, 621984.0], out: [0.0, 124556.0], in_width: [40.0, 40.0], out_width: [24.0, 24.0]}}
      invoke/read_csv: {fixed: 1.6618, out: 2.7941e-6, out_bytes: 2.1126e-6, sqrt_out: 0.0043664, spread: 0.241, runs: 195, measured: {out: [10.0, 946661.0], out_width: [24.0, 32.0]}}
      invoke/write_csv: {fixed: 0.89399, in: 0.00014947, spread: 0.256, runs: 97, measured: {in: [0.0, 195252.0], in_width: [48.0, 48.0]}}
      join: {fixed: 0.51517, in: 0.000027658, in2: 4.3354e-7, sqrt_in2: 0.0020516, spread: 0.32, runs: 80, measured: {in: [0.0, 364629.0], in2: [3.0, 699832.0], out: [0.0, 195252.0], in_width: [32.0, 32.0], in2_width: [24.0, 24.0], out_width: [48.0, 48.0]}}
      orderby: {fixed: 0.16052, in_log_in: 3.1979e-6, sqrt_in: 0.0059043, spread: 0.569, runs: 103, measured: {in: [0.0, 60992.0], out: [0.0, 60992.0], in_width: [24.0, 24.0], out_width: [24.0, 24.0]}}
      selection: {fixed: 0.50957, in: 1.0644e-6, out_bytes: 2.4922e-7, sqrt_in: 0.00069882, spread: 0.256, runs: 250, measured: {in: [10.0, 962557.0], out: [0.0, 621984.0], in_width: [24.0, 32.0], out_width: [24.0, 32.0]}}
      transfer/duckdb: {fixed: 1.329, in: 2.1424e-7, sqrt_in: 0.0037568, spread: 0.335, runs: 50, measured: {in: [1.0, 526086.0], out: [1.0, 526086.0], in_width: [24.0, 48.0], out_width: [24.0, 48.0]}}
      transfer/pandas: {fixed: 0.78852, sqrt_in: 0.010197, spread: 0.391, runs: 64, measured: {in: [0.0, 695809.0], out: [0.0, 695809.0], in_width: [24.0, 48.0], out_width: [24.0, 48.0]}}
      transfer/postgres: {fixed: 1.1135, in: 0.00096777, sqrt_in: 0.014055, in_over_200000: 0.00048474, spread: 0.242, runs: 172, measured: {in: [0.0, 962557.0], out: [0.0, 962557.0], in_width: [24.0, 48.0], out_width: [24.0, 48.0]}}
      transfer/python: {fixed: 0.35835, in: 0.00021403, in_over_20000: 0.0001759, spread: 0.44, runs: 65, measured: {in: [0.0, 374032.0], out: [0.0, 374032.0], in_width: [24.0, 48.0], out_width: [24.0, 48.0]}}
      transfer/sqlite: {fixed: 0.39104, in_bytes: 0.000037795, spread: 0.258, runs: 62, measured: {in: [0.0, 761145.0], out: [0.0, 761145.0], in_width: [24.0, 48.0], out_width: [24.0, 48.0]}}
      translation: {fixed: 0.25212, in: 7.5955e-6, spread: 0.459, runs: 121, measured: {in: [0.0, 621984.0], out: [0.0, 621984.0], in_width: [32.0, 32.0], out_width: [40.0, 40.0]}}
    processes:
      enrich-orders:
        operators:
          read_customers:
            invoke/read_csv: {fixed: 1.5629, out_bytes: 1.9882e-6, sqrt_out: 0.0051931, spread: 0.192, runs: 95, measured: {out: [10.0, 946661.0], out_width: [24.0, 24.0]}}
          keep_active:
            selection: {fixed: 0.48597, in: 6.2008e-7, out_bytes: 2.5658e-7, sqrt_in: 0.00084996, spread: 0.262, runs: 83, measured: {in: [14.0, 946661.0], out: [2.0, 541390.0], in_width: [24.0, 24.0], out_width: [24.0, 24.0]}}
          keep_recent:
            selection: {fixed: 0.55544, out_bytes: 2.258e-7, sqrt_in: 0.00096516, in_over_200000: 1.6807e-6, spread: 0.183, runs: 57, measured: {in: [11.0, 962557.0], out: [0.0, 364629.0], in_width: [32.0, 32.0], out_width: [32.0, 32.0]}}
      sales-report:
        operators:
          read_orders:
            invoke/read_csv: {fixed: 1.7728, out: 4.2333e-6, out_bytes: 2.3132e-6, sqrt_out: 0.0032501, spread: 0.276, runs: 100, measured: {out: [10.0, 928612.0], out_width: [32.0, 32.0]}}
          keep_recent:
            selection: {fixed: 0.49078, in: 7.5948e-7, out_bytes: 2.9884e-7, sqrt_in: 0.00081844, spread: 0.249, runs: 110, measured: {in: [10.0, 844799.0], out: [0.0, 621984.0], in_width: [32.0, 32.0], out_width: [32.0, 32.0]}}
  pandas:
    type: dataframe
    properties: {transactional: false, persistent: false}
    operators:
      groupby: {fixed: 2.5934, in: 9.3288e-6, sqrt_in: 0.0067494, spread: 0.23, runs: 105, measured: {in: [0.0, 315466.0], out: [0.0, 82184.0], in_width: [40.0, 40.0], out_width: [24.0, 24.0]}}
      invoke/read_csv: {fixed: 1.655, out: 0.000038569, out_bytes: 1.6185e-6, sqrt_out: 0.0028288, spread: 0.198, runs: 201, measured: {out: [10.0, 928612.0], out_width: [24.0, 32.0]}}
      invoke/write_csv: {fixed: 0.68294, in: 0.0015923, sqrt_in: 0.061414, in_over_2000: 0.0016696, spread: 0.244, runs: 102, measured: {in: [0.0, 127761.0], in_width: [48.0, 48.0]}}
      join: {fixed: 2.3078, in: 0.000019367, in2: 0.000019367, in2_log_in2: 2.3312e-6, spread: 0.237, runs: 79, measured: {in: [0.0, 264310.0], in2: [4.0, 272572.0], out: [0.0, 127761.0], in_width: [32.0, 32.0], in2_width: [24.0, 24.0], out_width: [48.0, 48.0]}}
      orderby: {fixed: 0.38253, in_log_in: 9.3884e-7, sqrt_in: 0.0055886, spread: 0.458, runs: 103, measured: {in: [0.0, 124556.0], out: [0.0, 124556.0], in_width: [24.0, 24.0], out_width: [24.0, 24.0]}}
      selection: {fixed: 0.77372, in: 3.416e-6, out_log_out: 3.4608e-7, spread: 0.241, runs: 267, measured: {in: [10.0, 946661.0], out: [0.0, 699832.0], in_width: [24.0, 32.0], out_width: [24.0, 32.0]}}
      transfer/duckdb: {fixed: 1.9667, in_bytes: 1.0666e-6, spread: 0.319, runs: 71, measured: {in: [0.0, 928612.0], out: [0.0, 928612.0], in_width: [24.0, 48.0], out_width: [24.0, 48.0]}}
      transfer/polars: {fixed: 1.0609, in: 0.00001318, spread: 0.325, runs: 66, measured: {in: [1.0, 413490.0], out: [1.0, 413490.0], in_width: [24.0, 48.0], out_width: [24.0, 48.0]}}
      transfer/postgres: {fixed: 1.9953, in: 0.0010745, in_over_200000: 0.0010394, spread: 0.247, runs: 164, measured: {in: [0.0, 918109.0], out: [0.0, 918109.0], in_width: [24.0, 48.0], out_width: [24.0, 48.0]}}
      transfer/python: {fixed: 1.0218, in: 0.00028019, spread: 0.504, runs: 66, measured: {in: [1.0, 946661.0], out: [1.0, 946661.0], in_width: [24.0, 48.0], out_width: [24.0, 48.0]}}
      transfer/sqlite: {fixed: 1.1401, in: 0.00046745, in_bytes: 0.000018213, spread: 0.245, runs: 66, measured: {in: [0.0, 272572.0], out: [0.0, 272572.0], in_width: [24.0, 48.0], out_width: [24.0, 48.0]}}
      translation: {fixed: 0.63799, in: 2.7351e-6, spread: 0.323, runs: 97, measured: {in: [0.0, 254884.0], out: [0.0, 254884.0], in_width: [32.0, 32.0], out_width: [40.0, 40.0]}}
    processes:
      enrich-orders:
        operators:
          read_customers:
            invoke/read_csv: {fixed: 1.6388, out: 0.000033541, out_bytes: 1.639e-6, sqrt_out: 0.002675, spread: 0.209, runs: 102, measured: {out: [10.0, 873589.0], out_width: [24.0, 24.0]}}
          keep_recent:
            selection: {fixed: 0.88127, in: 2.4739e-6, out_log_out: 2.5268e-7, spread: 0.207, runs: 51, measured: {in: [14.0, 555039.0], out: [0.0, 264310.0], in_width: [32.0, 32.0], out_width: [32.0, 32.0]}}
          keep_active:
            selection: {fixed: 0.77267, in: 3.2546e-6, out_log_out: 3.9837e-7, spread: 0.269, runs: 121, measured: {in: [10.0, 946661.0], out: [2.0, 699832.0], in_width: [24.0, 24.0], out_width: [24.0, 24.0]}}
      sales-report:
        operators:
          read_orders:
            invoke/read_csv: {fixed: 1.6696, out: 0.00006782, out_bytes: 8.8383e-7, sqrt_out: 0.0027725, spread: 0.178, runs: 99, measured: {out: [10.0, 928612.0], out_width: [32.0, 32.0]}}
          keep_recent:
            selection: {fixed: 0.76056, in: 3.763e-6, out_log_out: 3.635e-7, spread: 0.232, runs: 95, measured: {in: [10.0, 928612.0], out: [0.0, 170854.0], in_width: [32.0, 32.0], out_width: [32.0, 32.0]}}
  python:
    type: script
    properties: {transactional: false, persistent: false}
    operators:
      groupby: {fixed: 0.010443, in: 0.00017674, out_log_out: 0.000071359, in_over_2000: 0.000088169, spread: 0.348, runs: 83, measured: {in: [1.0, 196781.0], out: [1.0, 33311.0], in_width: [40.0, 40.0], out_width: [24.0, 24.0]}}
      invoke/read_csv: {fixed: 0.14303, out: 0.0011836, sqrt_out: 0.012161, out_over_200000: 0.00039759, spread: 0.274, runs: 213, measured: {out: [11.0, 946661.0], out_width: [24.0, 32.0]}}
      invoke/write_csv: {fixed: 0.18145, in: 0.0019081, sqrt_in: 0.010315, spread: 0.291, runs: 82, measured: {in: [0.0, 93952.0], in_width: [48.0, 48.0]}}
      join: {fixed: 0.022, in: 0.00015291, in2: 0.00015291, in2_over_2000: 0.00016313, spread: 0.469, runs: 73, measured: {in: [0.0, 364629.0], in2: [3.0, 699832.0], out: [0.0, 195252.0], in_width: [32.0, 32.0], in2_width: [24.0, 24.0], out_width: [48.0, 48.0]}}
      orderby: {fixed: 0.0098098, in_log_in: 0.000010874, sqrt_in: 0.00077505, spread: 0.228, runs: 93, measured: {in: [1.0, 124556.0], out: [1.0, 124556.0], in_width: [24.0, 24.0], out_width: [24.0, 24.0]}}
      selection: {fixed: 0.006719, in: 0.000033455, sqrt_out: 0.00032986, spread: 0.435, runs: 242, measured: {in: [10.0, 916418.0], out: [0.0, 699832.0], in_width: [24.0, 32.0], out_width: [24.0, 32.0]}}
      transfer/duckdb: {fixed: 1.2433, in: 0.000089867, sqrt_in: 0.0076283, spread: 0.271, runs: 54, measured: {in: [1.0, 432516.0], out: [1.0, 432516.0], in_width: [24.0, 48.0], out_width: [24.0, 48.0]}}
      transfer/pandas: {fixed: 0.49808, in: 0.000095391, sqrt_in: 0.021787, spread: 0.336, runs: 59, measured: {in: [0.0, 699832.0], out: [0.0, 699832.0], in_width: [24.0, 48.0], out_width: [24.0, 48.0]}}
      transfer/polars: {fixed: 0.2466, in_bytes: 5.8703e-6, spread: 0.333, runs: 54, measured: {in: [0.0, 755633.0], out: [0.0, 755633.0], in_width: [24.0, 48.0], out_width: [24.0, 48.0]}}
      transfer/postgres: {fixed: 0.88867, in: 0.0010004, sqrt_in: 0.029166, in_over_200000: 0.0010528, spread: 0.248, runs: 136, measured: {in: [0.0, 916418.0], out: [0.0, 916418.0], in_width: [24.0, 48.0], out_width: [24.0, 48.0]}}
      transfer/sqlite: {fixed: 0.26369, in_bytes: 0.000038348, spread: 0.288, runs: 71, measured: {in: [0.0, 457466.0], out: [0.0, 457466.0], in_width: [24.0, 48.0], out_width: [24.0, 48.0]}}
      translation: {fixed: 0.0066329, in: 0.00024396, spread: 0.529, runs: 107, measured: {in: [0.0, 315466.0], out: [0.0, 315466.0], in_width: [32.0, 32.0], out_width: [40.0, 40.0]}}
    processes:
      enrich-orders:
        operators:
          read_customers:
            invoke/read_csv: {fixed: 0.18072, out: 0.0010323, sqrt_out: 0.0078868, out_over_200000: 0.00047438, spread: 0.259, runs: 109, measured: {out: [11.0, 946661.0], out_width: [24.0, 24.0]}}
          keep_active:
            selection: {fixed: 0.0068729, in: 0.000030798, sqrt_out: 0.00041015, spread: 0.345, runs: 94, measured: {in: [10.0, 873589.0], out: [3.0, 699832.0], in_width: [24.0, 24.0], out_width: [24.0, 24.0]}}
          keep_recent:
            selection: {fixed: 0.0081981, in: 0.000022218, sqrt_out: 0.00057329, out: 0.00001665, spread: 0.517, runs: 43, measured: {in: [12.0, 916418.0], out: [1.0, 364629.0], in_width: [32.0, 32.0], out_width: [32.0, 32.0]}}
      sales-report:
        operators:
          read_orders:
            invoke/read_csv: {fixed: 0.10283, out: 0.0013877, sqrt_out: 0.016037, out_over_200000: 0.00022922, spread: 0.253, runs: 104, measured: {out: [11.0, 844799.0], out_width: [32.0, 32.0]}}
          keep_recent:
            selection: {fixed: 0.0074337, in: 0.000046047, spread: 0.437, runs: 105, measured: {in: [13.0, 844799.0], out: [0.0, 315466.0], in_width: [32.0, 32.0], out_width: [32.0, 32.0]}}
