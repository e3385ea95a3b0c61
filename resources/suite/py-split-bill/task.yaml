objective: "The shares must add up to the total; the first people pay the odd cents."
checks: ["python3 -m unittest -q test_split_bill"]
held_out: { files: ["hidden/**"], checks: ["python3 -m unittest -q hidden.test_more"] }
