{{.Step}}
