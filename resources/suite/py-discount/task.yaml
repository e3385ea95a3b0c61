objective: "Add percent_off to Order (default 0). It lowers the total before tax, rounding the discount down, and the receipt shows it as a line \"Discount -CENTS\" when there is one."
checks: ["python3 -m unittest -q test_discount"]
held_out: { files: ["hidden/**"], checks: ["python3 -m unittest -q hidden.test_more"] }
