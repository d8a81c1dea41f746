package export

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"whichwire/internal/sys/badinput"
)

// receiptName holds the hash of each file as it was exported, which tells the user's edits from our own files.
const receiptName = ".whichwire-export.json"

// Write puts the project in dir, over an earlier export. Unless force is set, it writes nothing if
// that would replace a file that the user wrote or changed.
func (p *Project) Write(dir string, force bool) error {
	err := p.write(dir, force)
	if err != nil && !badinput.Is(err) {
		return badinput.Errorf("--out: %v; name a folder that you can write to", err)
	}
	return err
}

func (p *Project) write(dir string, force bool) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()

	var earlier map[string]string
	if text, err := root.ReadFile(receiptName); err == nil {
		_ = json.Unmarshal(text, &earlier) // without a receipt, every file counts as the user's
	}
	if edited, err := p.editedFiles(root, earlier); err != nil {
		return err
	} else if len(edited) > 0 && !force {
		return badinput.Errorf("--out: exporting would replace your own version of %s in %s; name another folder, or add --force",
			strings.Join(edited, ", "), dir)
	}

	receipt := map[string]string{}
	for name, content := range p.Files {
		if err := errors.Join(root.MkdirAll(path.Dir(name), 0o755), root.WriteFile(name, content, 0o644)); err != nil {
			return err
		}
		receipt[name] = hash(content)
	}
	for name, exported := range earlier {
		if content, err := root.ReadFile(name); err == nil && receipt[name] == "" && hash(content) == exported {
			if err := root.Remove(name); err != nil {
				return err
			}
		}
	}
	text, err := json.MarshalIndent(receipt, "", "  ")
	if err != nil {
		return err
	}
	return root.WriteFile(receiptName, append(text, '\n'), 0o644)
}

func (p *Project) editedFiles(root *os.Root, earlier map[string]string) (edited []string, err error) {
	for _, name := range slices.Sorted(maps.Keys(p.Files)) {
		switch content, err := root.ReadFile(name); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return nil, err
		case !bytes.Equal(content, p.Files[name]) && hash(content) != earlier[name]:
			edited = append(edited, name)
		}
	}
	return edited, nil
}

func hash(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }
