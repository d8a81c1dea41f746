using System.Text.Encodings.Web;
using Microsoft.AspNetCore.Http.HttpResults;

var builder = WebApplication.CreateBuilder(args);
builder.Services.ConfigureHttpJsonOptions(json =>
{
    json.SerializerOptions.WriteIndented = true;
    json.SerializerOptions.Encoder = JavaScriptEncoder.Default;
});
builder.Services.AddControllers().AddJsonOptions(json => json.JsonSerializerOptions.WriteIndented = true);
// paste: before `builder.Build()`
var app = builder.Build();
// paste: right after `builder.Build()`
// replace: in place of the compression that is there
// end of replace
app.UseStatusCodePages();
// paste: just before your routes

var list = app.MapGet("/users", Results<Ok<List<User>>, NotFound> () => TypedResults.Ok(User.All));
var controllers = app.MapControllers();
// paste: each route that returns it

app.MapPost("/users", (NewUser sent, HttpResponse response) =>
{
    response.Cookies.Append("session", "new");
    return TypedResults.Created("/users/61", User.All[0] with { Id = 61, Name = sent.Name });
});

app.MapGet("/stream", async (HttpResponse response, CancellationToken gone) =>
{
    response.ContentType = "text/event-stream";
    await response.WriteAsync("data: first\n\n", gone);
    await response.Body.FlushAsync(gone);
    await Task.Delay(Timeout.Infinite, gone);
});

app.MapGet("/session", (string q) => new { Token = string.Concat(Enumerable.Repeat("s3cret", 500)), Q = q });
app.MapGet("/me", (HttpRequest request) => new { Session = request.Cookies["session"] });

app.Run();
