objective: "Add redo() to Editor. It repeats the last undone edit; a new edit clears what could be redone."
checks: ["node --test undo.test.ts"]
held_out: { files: ["hidden/**"], checks: ["node --test hidden/more.test.ts"] }
