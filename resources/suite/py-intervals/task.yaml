objective: "Merging must keep the later end when one interval lies inside another."
checks: ["python3 -m unittest -q test_intervals"]
held_out: { files: ["hidden/**"], checks: ["python3 -m unittest -q hidden.test_more"] }
