objective: "Escape every &, < and >, each exactly once."
checks: ["node --test escape-html.test.ts"]
held_out: { files: ["hidden/**"], checks: ["node --test hidden/more.test.ts"] }
