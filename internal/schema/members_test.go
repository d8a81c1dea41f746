package schema

import (
	"math/rand/v2"
	"reflect"
	"testing"
)

// However a message is packed, it gives back the members that it was made of, and no others.
func TestMessageGivesBackItsMembers(t *testing.T) {
	m := &Message{}
	for i := range 9 {
		m.Fields = append(m.Fields, &Field{Index: i, Optional: true})
	}
	contents := []Value{
		Uint(0), Uint(7), Int(-1), Uint(1 << 31), Uint(1 << 40), SpelledFloat(2, "2.0"), Text(""), Text("abc"),
		Items(nil), Items([]Value{Uint(1), Text("x")}), MessageOf(Member{3, Text("y")}), MessageOf(Member{3, Uint(5)}),
	}
	read := func(v Value) []any {
		inner := v.Get(m.Fields[3])
		return []any{v.IsSet(), v.Uint(), v.Text(), len(v.Items()), inner.Text(), inner.Uint()}
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		var members []Member
		want, rarity := make([]Value, len(m.Fields)), 1+random.IntN(9)
		for i := range want {
			if random.IntN(rarity) == 0 {
				want[i] = contents[random.IntN(len(contents))]
				members = append(members, Member{i, want[i]})
			}
		}
		message, filled := MessageOf(members...), make([]Value, len(m.Fields))
		for f, content := range m.Filled(message) {
			filled[f.Index] = content
		}
		for i, f := range m.Fields {
			for _, got := range []Value{message.Get(f), filled[i]} {
				if !message.IsSet() || !reflect.DeepEqual(read(got), read(want[i])) {
					t.Fatalf("field %d of %d members is %v, want %v", i, len(members), read(got), read(want[i]))
				}
			}
		}
	}
}
