// A hand-written loop over System.Text.Json and a bank account, which shares no code with the runner.
// Usage: Loop encode|decode FILE. For each line of input, prints nanoseconds per call.
using System.Diagnostics;
using System.Text.Json;
using System.Text.Json.Serialization;

var options = new JsonSerializerOptions { PropertyNamingPolicy = JsonNamingPolicy.CamelCase };
var encodes = args[0] == "encode";
var bytes = File.ReadAllBytes(args[1]);
var account = JsonSerializer.Deserialize<Account>(bytes, options)!;
if (JsonSerializer.SerializeToUtf8Bytes(account, options).Length < bytes.Length * 0.99)
{
    throw new InvalidDataException("these classes miss some of the payload's members");
}

// Twice the runner's warm-up, so that a runner which stops short of the top tier shows.
Measure(TimeSpan.FromSeconds(3));
Console.WriteLine("ready");
while (Console.ReadLine() is not null)
{
    Console.WriteLine((long)Measure(TimeSpan.FromMilliseconds(50)));
}

double Measure(TimeSpan length)
{
    var calls = 0;
    var clock = Stopwatch.StartNew();
    for (; clock.Elapsed < length; calls++)
    {
        if (encodes)
        {
            GC.KeepAlive(JsonSerializer.SerializeToUtf8Bytes(account, options));
        }
        else
        {
            GC.KeepAlive(JsonSerializer.Deserialize<Account>(bytes, options));
        }
    }
    return clock.Elapsed.TotalNanoseconds / calls;
}

internal sealed class Account
{
    public ulong Id { get; set; }
    public string? Name { get; set; }
    public double Balance { get; set; }
    public double AvailableFunds { get; set; }
    public string? Iban { get; set; }
    public string? Currency { get; set; }
    public string? Owner { get; set; }
    public string? OwnerAddress { get; set; }
    public List<Transaction>? Transactions { get; set; }
}

internal sealed class Transaction
{
    public ulong Id { get; set; }
    public TransactionType TransactionType { get; set; }
    public string? TransactionDate { get; set; }
    public string? BookingDate { get; set; }
    public string? PrincipalDisposal { get; set; }
    public string? OrderingCustomer { get; set; }
    public string? Beneficiary { get; set; }
    public string? BeneficiaryAccount { get; set; }
    public string? Details { get; set; }
    public double Amount { get; set; }
}

[JsonConverter(typeof(JsonStringEnumConverter<TransactionType>))]
internal enum TransactionType
{
    Credit,
    Debit,
}
