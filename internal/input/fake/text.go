package fake

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/brianvoe/gofakeit/v7"

	"whichwire/internal/schema"
)

type textMaker func(g *generator, named *schema.Field, hint Hint) string

func plain(create func(*gofakeit.Faker) string) textMaker {
	return func(g *generator, _ *schema.Field, _ Hint) string { return create(g.Faker) }
}

func pattern(template string) textMaker {
	return plain(func(f *gofakeit.Faker) string { return strings.ToUpper(f.Lexify(f.Numerify(template))) })
}

func prose(low, high int) textMaker {
	return func(g *generator, _ *schema.Field, hint Hint) string { return g.prose(g.chars(hint, low, high)) }
}

func dated(layout string) textMaker {
	return func(g *generator, named *schema.Field, hint Hint) string { return g.moment(named, hint).Format(layout) }
}

// textKinds holds the values of a hint's "as".
var textKinds = map[string]textMaker{
	"person":     plain((*gofakeit.Faker).Name),
	"first-name": plain((*gofakeit.Faker).FirstName),
	"last-name":  plain((*gofakeit.Faker).LastName),
	"username":   plain((*gofakeit.Faker).Username),
	"email":      plain((*gofakeit.Faker).Email),
	"phone":      plain((*gofakeit.Faker).PhoneFormatted),
	"company":    plain((*gofakeit.Faker).Company),
	"product":    plain((*gofakeit.Faker).ProductName),
	"street":     plain((*gofakeit.Faker).Street),
	"city":       plain((*gofakeit.Faker).City),
	"state":      plain((*gofakeit.Faker).State),
	"postcode":   plain((*gofakeit.Faker).Zip),
	"country":    plain((*gofakeit.Faker).CountryAbr),
	"address":    plain(func(f *gofakeit.Faker) string { return f.Street() + ", " + f.Zip() + " " + f.City() }),
	"currency":   plain(func(f *gofakeit.Faker) string { return f.RandomString([]string{"USD", "EUR", "GBP", "JPY"}) }),
	"language":   plain((*gofakeit.Faker).LanguageAbbreviation),
	"color":      plain((*gofakeit.Faker).HexColor),
	"url":        plain((*gofakeit.Faker).URL),
	"domain":     plain((*gofakeit.Faker).DomainName),
	"ip":         plain((*gofakeit.Faker).IPv4Address),
	"uuid":       plain((*gofakeit.Faker).UUID),
	"version":    plain((*gofakeit.Faker).AppVersion),
	"token":      plain(func(f *gofakeit.Faker) string { return fmt.Sprintf("%016x%016x", f.Uint64(), f.Uint64()) }),
	"status": plain(func(f *gofakeit.Faker) string {
		return f.RandomString([]string{"active", "pending", "closed", "draft"})
	}),
	"iban":      pattern("DE####################"),
	"code":      pattern("??-#####"),
	"date":      dated(time.DateOnly),
	"datetime":  dated(time.RFC3339),
	"word":      func(g *generator, _ *schema.Field, _ Hint) string { return g.word() },
	"title":     prose(15, 40),
	"sentence":  prose(40, 90),
	"paragraph": prose(120, 400),
}

// kindsByWord picks a kind of text from a field's name. Later words win, as in "owner_email".
var kindsByWord = func() map[string]string {
	kinds := map[string]string{}
	for kind, words := range map[string]string{
		"person": "author owner customer person assignee sender recipient fullname displayname", "first-name": "firstname givenname",
		"last-name": "lastname surname familyname", "username": "username login handle nickname user", "email": "email emailaddress mail",
		"phone": "phone mobile phonenumber fax", "company": "company organization organisation vendor brand supplier companyname",
		"product": "product item productname", "street": "street line1 line2", "city": "city town", "state": "region province",
		"postcode": "zip zipcode postcode postalcode", "country": "country countrycode", "address": "address location",
		"currency": "currency currencycode", "language": "language locale lang languagecode", "color": "color colour",
		"url": "url uri link href website image avatar", "domain": "domain host hostname", "ip": "ip ipaddress",
		"uuid": "id uuid guid uid", "version": "version", "token": "token secret hash digest checksum key etag signature password",
		"status": "status state type kind category", "iban": "iban", "code": "code sku reference number",
		"date": "date birthday", "datetime": "at time timestamp created updated", "title": "title subject headline",
		"sentence": "message comment note summary reason details text", "paragraph": "description body content bio",
	} {
		for word := range strings.FieldsSeq(words) {
			kinds[word] = kind
		}
	}
	return kinds
}()

var people = strings.Fields("user person customer employee author member contact owner account profile")

func guessKind(owner string, words []string) string {
	last := words[len(words)-1]
	if len(words) > 1 && kindsByWord[words[len(words)-2]+last] != "" {
		return kindsByWord[words[len(words)-2]+last]
	}
	if last == "name" {
		about := append(schema.Words(owner, ""), words...)
		if slices.ContainsFunc(about, func(word string) bool { return slices.Contains(people, word) }) {
			return "person"
		}
		return "product"
	}
	for _, word := range slices.Backward(words) {
		for _, form := range []string{word, strings.TrimSuffix(word, "s")} {
			if kindsByWord[form] != "" {
				return kindsByWord[form]
			}
		}
	}
	return "word"
}

func (g *generator) text(named *schema.Field, hint Hint) string {
	if hint.Template != "" {
		text, err := g.Generate(hint.Template)
		if err != nil {
			g.err = err
		}
		return text
	}
	if hint.As == "" && hint.Chars != nil {
		hint.As = "sentence"
	}
	if hint.As == "" {
		if g.guesses[named] == "" {
			g.guesses[named] = guessKind(string(named.Desc.Parent().Name()), nameWords(named))
		}
		hint.As = g.guesses[named]
	}
	return textKinds[hint.As](g, named, hint)
}

func (g *generator) word() string { return strings.ToLower(g.NounCommon()) }

// prose is about length bytes of sentences. Their words are drawn afresh, since stock sentences would
// repeat, and compress far better than real text does.
func (g *generator) prose(length int) string {
	parts := []func() string{g.Adjective, g.Noun, g.Verb, g.Preposition, g.Adjective, g.Noun, g.Adverb, g.Connective}
	var text []byte
	for i := 0; ; i++ {
		word := parts[i%len(parts)]()
		if i%(2*len(parts)-1) == 0 {
			word = strings.ToUpper(word[:1]) + word[1:]
			if i > 0 {
				text = append(text, '.')
			}
		}
		if i > 0 && len(text)+2+len(word)/2 > length || length == 0 {
			return strings.TrimSuffix(string(text), ".") + "."[:min(length, 1)]
		}
		if i > 0 {
			text = append(text, ' ')
		}
		text = append(text, word...)
	}
}
