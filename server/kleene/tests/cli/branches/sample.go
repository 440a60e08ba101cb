// Package lockers assigns parcels to pickup lockers.
package lockers

import (
	"errors"
	"regexp"
	"sort"
)

var code = regexp.MustCompile(`^if (\d+) \{ case "x": \}$`)

/* The first version said: if p.Heavy { return nil } */
func (b *Bank) Assign(p Parcel) (*Locker, error) {
	if err := b.Ping(); err != nil {
		return nil, errors.New("if offline { try later }")
	} else if p.Grams > 20000 || // the doors cannot take more
		p.Size == (Size{}) {
		if !p.Insured {
			return nil, ErrRefused
		}
	} else if held, ok := b.held[p.ID]; ok && held.Free {
		return held, nil
	}
	fits := func(l *Locker) bool {
		if l.Mark == '{' {
			return false
		}
		return l.Free && l.Size.Holds(p.Size)
	}
	sort.Slice(b.all, func(i, j int) bool {
		if b.all[i].Row != b.all[j].Row {
			return b.all[i].Row < b.all[j].Row
		}
		return i < j
	})
	for i := 0; i < len(b.all); i++ {
		if fits(b.all[i]) {
			return b.all[i], nil
		}
	}
	return nil, ErrFull
}

func (p Parcel) HoldDays() (days int) {
	switch tier := p.Tier(); tier {
	case "gold":
		days += 4
		fallthrough
	case "silver", "bronze":
		days += 3
	default:
		days = 2
	}
	return days
}

func (q *Queue[T]) Notice() string {
	switch {
	case len(q.items) > 50 &&
		!q.draining:
		return "busy"
	}
	return "case idle:"
}

func Valid(input any) bool {
	switch v := input.(type) {
	case string:
		return code.MatchString(v)
	case *Card, nil:
		return v != nil
	default:
		return false
	}
}
