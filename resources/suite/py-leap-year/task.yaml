objective: "Century years are leap years only when divisible by 400."
checks: ["python3 -m unittest -q test_leap_year"]
held_out: { files: ["hidden/**"], checks: ["python3 -m unittest -q hidden.test_more"] }
