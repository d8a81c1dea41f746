package units

import "testing"

func TestFigures(t *testing.T) {
	for _, test := range [][2]string{
		{Nanoseconds(0.4321), "0.432 ns"},
		{Nanoseconds(999.7), "1 µs"},
		{Microseconds(2650), "2.65 ms"},
		{Milliseconds(7_200_000), "7,200 s"},
		{Bytes(317_400), "317 kB"},
		{Kbps(1600), "1.6 Mbit/s"},
		{Plural(10001, "record"), "10,001 records"},
		{Percent(0.004), "0.4%"},
		{Percent(0.998), "99.8%"},
		{Change(200, 100), "-50%"},
		{Change(100, 103), "+3%"},
		{Change(0, 5), ""},
		{Change(80000, 79999), "0%"},
	} {
		if test[0] != test[1] {
			t.Errorf("got %q, want %q", test[0], test[1])
		}
	}
}
