objective: "Routes may have :name segments. match() returns their decoded values as params, and a literal route wins over one with parameters whatever the order."
checks: ["node --test router.test.ts"]
held_out: { files: ["hidden/**"], checks: ["node --test hidden/more.test.ts"] }
