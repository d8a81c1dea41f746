// The bank example as ASP.NET Core's minimal API guide would write it. It shares no code with whichwire's server.
// Usage: Bank --data FILE, and the framework's own options. Prints its address, and ends with its input.
using System.Text.Json;
using System.Text.Json.Serialization;

var builder = WebApplication.CreateBuilder(args);
builder.Services.AddResponseCompression();
var app = builder.Build();
app.UseResponseCompression();

var accounts = JsonSerializer.Deserialize<AccountList>(File.ReadAllBytes(app.Configuration["data"]!), JsonSerializerOptions.Web)!.Accounts;
app.MapGet("/accountList", (int limit) => new AccountList(accounts.GetRange(0, Math.Min(limit, accounts.Count))));
app.MapGet("/account/{id}", (ulong id) => accounts.Find(account => account.Id == id));

await app.StartAsync();
Console.WriteLine(new Uri(app.Urls.First()).Authority);
await Console.OpenStandardInput().CopyToAsync(Stream.Null);

internal sealed record AccountList(List<Account> Accounts);

internal sealed record Account(
    ulong Id, string Name, double Balance, double AvailableFunds, string Iban, string Currency, string Owner, string OwnerAddress,
    List<Transaction> Transactions);

internal sealed record Transaction(
    ulong Id, TransactionType TransactionType, string TransactionDate, string BookingDate, string PrincipalDisposal,
    string OrderingCustomer, string Beneficiary, string BeneficiaryAccount, string Details, double Amount);

[JsonConverter(typeof(JsonStringEnumConverter<TransactionType>))]
internal enum TransactionType
{
    Credit,
    Debit,
}
