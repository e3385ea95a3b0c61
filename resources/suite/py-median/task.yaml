objective: "The median of an even number of values is the mean of the middle two."
checks: ["python3 -m unittest -q test_median"]
held_out: { files: ["hidden/**"], checks: ["python3 -m unittest -q hidden.test_more"] }
