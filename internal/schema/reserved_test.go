package schema

import (
	"crypto/sha256"
	"fmt"
	"testing"
)

func TestVersion1NamesAreFrozen(t *testing.T) {
	lists := fmt.Sprint(reservedMembers, reservedEnumValues, reservedTypes, derivedMembers("x"), derivedTypes("x"))
	if got := fmt.Sprintf("%x", sha256.Sum256([]byte(lists))); got != "ecdd7b31188f2e01b91f9cdec7643239297da5d255a7326b5e68e9482b7cfc38" {
		t.Errorf("the lists have the hash %s: changing them renames users' fields; put new words in a Reserved in their language's folder", got)
	}
}
