package evolve

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
	"whichwire/internal/sys/badinput"
)

// Lock holds every field number that each message has ever had, by the message's name within its package.
// A .proto keeps no trace of a field that was deleted, and clients may still send its number.
type Lock map[string][]protoreflect.FieldNumber

const lockHeader = "# Every field number that each message has ever had, so that none is given twice. Commit this file.\n"

func lockName(m protoreflect.MessageDescriptor) string {
	return strings.TrimPrefix(string(m.FullName()), string(m.ParentFile().Package())+".")
}

// ReadLock reads what Text wrote. A message may have several lines, as after a merge.
func ReadLock(path, text string) (Lock, error) {
	lock := Lock{}
	for i, line := range strings.Split(text, "\n") {
		line, _, _ = strings.Cut(line, "#")
		name, numbers, _ := strings.Cut(strings.TrimSpace(line), " ")
		for word := range strings.FieldsSeq(numbers) {
			number, err := strconv.ParseInt(word, 10, 32)
			if err != nil || !protowire.Number(number).IsValid() {
				return nil, badinput.Errorf("%s:%d: %.40q isn't a field number; mend the line, or restore the file", path, i+1, word)
			}
			lock.add(name, protowire.Number(number))
		}
	}
	return lock, nil
}

func (l Lock) add(name string, number protoreflect.FieldNumber) {
	if at, found := slices.BinarySearch(l[name], number); !found {
		l[name] = slices.Insert(l[name], at, number)
	}
}

// Text returns the lock with the schema's present numbers added.
func (l Lock) Text(s *schema.Schema) string {
	for _, m := range s.Messages {
		for _, f := range m.Fields {
			if !m.WellKnown {
				l.add(lockName(m.Desc), f.Desc.Number())
			}
		}
	}
	var text strings.Builder
	text.WriteString(lockHeader)
	for _, name := range slices.Sorted(maps.Keys(l)) {
		fmt.Fprintln(&text, name, strings.Trim(fmt.Sprint(l[name]), "[]"))
	}
	return text.String()
}

// Recall fills in the messages that the lock lacks from the .fbs, which never loses a slot. The slots past
// the last one that still has a field had the numbers after that field's.
func (l Lock) Recall(f *FBS, s *schema.Schema) {
	m := f.match(s, s.Messages[0], nil)
	for _, message := range s.Messages {
		kept, wanted := f.byName[m.names[message.Ident.Pascal]], m.wanted.byName[message.Ident.Pascal]
		if kept == nil || l[lockName(message.Desc)] != nil {
			continue
		}
		lastSlot := slices.Max(append(m.slots(kept, wanted), -1))
		for lost := range len(kept.members) - 1 - lastSlot {
			l.add(lockName(message.Desc), highestNumber(message.Desc)+1+protoreflect.FieldNumber(lost))
		}
	}
}

func highestNumber(m protoreflect.MessageDescriptor) (highest protoreflect.FieldNumber) {
	for i := range m.Fields().Len() {
		highest = max(highest, m.Fields().Get(i).Number())
	}
	return highest
}

// Reservations returns a line for each number that the message once had, and has since left open.
func (l Lock) Reservations(m protoreflect.MessageDescriptor) (lines []string) {
	for _, number := range l[lockName(m)] {
		if m.Fields().ByNumber(number) == nil && !m.ReservedRanges().Has(number) && !m.ExtensionRanges().Has(number) {
			lines = append(lines, fmt.Sprintf("reserved %d;", number))
		}
	}
	return lines
}

// FreeNumbers returns a function that counts on from the highest field number that the message has ever
// had, past those that are reserved or left to extensions.
func (l Lock) FreeNumbers(m protoreflect.MessageDescriptor) func() int {
	last := slices.Max(append(slices.Clone(l[lockName(m)]), highestNumber(m)))
	taken := [][2]protoreflect.FieldNumber{{protowire.FirstReservedNumber, protowire.LastReservedNumber + 1}}
	for _, ranges := range []protoreflect.FieldRanges{m.ReservedRanges(), m.ExtensionRanges()} {
		for i := range ranges.Len() {
			taken = append(taken, ranges.Get(i))
		}
	}
	return func() int {
		last++
		for i := 0; i < len(taken); i++ {
			if taken[i][0] <= last && last < taken[i][1] {
				last, i = taken[i][1], -1
			}
		}
		return int(last)
	}
}
