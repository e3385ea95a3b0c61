objective: "Durations may combine hours, minutes and seconds, as in 1h30m. Anything else is a ValueError."
checks: ["python3 -m unittest -q test_duration"]
held_out: { files: ["hidden/**"], checks: ["python3 -m unittest -q hidden.test_more"] }
