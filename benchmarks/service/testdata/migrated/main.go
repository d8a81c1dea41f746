// This is a team's own server, before and after a migration. It holds plain structs, and compresses with
// the standard library. The request's Accept header picks the old code or the new.
package main

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"os"
	"sync"

	"google.golang.org/protobuf/proto"

	"whichwire/generated/pb"
)

type transaction struct {
	ID                 uint64  `json:"id"`
	Type               string  `json:"transactionType"`
	Date               string  `json:"transactionDate"`
	Booked             string  `json:"bookingDate"`
	PrincipalDisposal  string  `json:"principalDisposal"`
	OrderingCustomer   string  `json:"orderingCustomer"`
	Beneficiary        string  `json:"beneficiary"`
	BeneficiaryAccount string  `json:"beneficiaryAccount"`
	Details            string  `json:"details"`
	Amount             float64 `json:"amount"`
}

type account struct {
	ID             uint64        `json:"id"`
	Name           string        `json:"name"`
	Balance        float64       `json:"balance"`
	AvailableFunds float64       `json:"availableFunds"`
	IBAN           string        `json:"iban"`
	Currency       string        `json:"currency"`
	Owner          string        `json:"owner"`
	OwnerAddress   string        `json:"ownerAddress"`
	Transactions   []transaction `json:"transactions"`
}

func (a *account) message() *pb.Account {
	m := &pb.Account{
		Id: a.ID, Name: a.Name, Balance: a.Balance, AvailableFunds: a.AvailableFunds, Iban: a.IBAN, Currency: a.Currency,
		Owner: a.Owner, OwnerAddress: a.OwnerAddress, Transactions: make([]*pb.Transaction, len(a.Transactions)),
	}
	for i, t := range a.Transactions {
		m.Transactions[i] = &pb.Transaction{
			Id: t.ID, TransactionDate: t.Date, BookingDate: t.Booked, PrincipalDisposal: t.PrincipalDisposal, OrderingCustomer: t.OrderingCustomer,
			Beneficiary: t.Beneficiary, BeneficiaryAccount: t.BeneficiaryAccount, Details: t.Details, Amount: t.Amount,
		}
		if t.Type == "Debit" {
			m.Transactions[i].TransactionType = 1
		}
	}
	return m
}

var compressors = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

func main() {
	data, err := os.ReadFile(os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	var bank struct{ Accounts []account }
	if err := json.Unmarshal(data, &bank); err != nil {
		log.Fatal(err)
	}
	serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", r.Header.Get("Accept"))
		var out io.Writer = w
		if r.Header.Get("Accept-Encoding") == "gzip" {
			w.Header().Set("Content-Encoding", "gzip")
			compressor := compressors.Get().(*gzip.Writer)
			defer compressors.Put(compressor)
			compressor.Reset(w)
			defer compressor.Close()
			out = compressor
		}
		if r.Header.Get("Accept") == "application/json" {
			_ = json.NewEncoder(out).Encode(&bank.Accounts[0])
		} else if body, err := proto.Marshal(bank.Accounts[0].message()); err == nil {
			_, _ = out.Write(body)
		}
	}))
}
