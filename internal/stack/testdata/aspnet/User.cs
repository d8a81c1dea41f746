using System.Formats.Cbor;
using System.Globalization;
using System.Text.Json.Serialization;
using Microsoft.AspNetCore.Mvc;

namespace Users;

public record User(int Id, string Name, DateTime CreatedAt)
{
    public static readonly List<User> All =
    [
        .. Enumerable.Range(1, 60).Select(id =>
            new User(id, id == 1 ? "Zoë" : $"User {id * 7919}", new DateTime(2026, 3, 1, 9, 30, id - 1, 123, 456, DateTimeKind.Utc))),
    ];

    [JsonIgnore]
    public string PasswordHash { get; } = "hidden-hash";
}

public record NewUser(string Name);

[ApiController]
[Route("users")]
public class UsersController : ControllerBase
{
    [HttpGet("{id}")]
    public ActionResult<User> Get(int id) => Users.User.All.Find(user => user.Id == id) is { } found ? found : NotFound(new { Error = "no such user" });
}

/// <summary>What the last step of a migration has the team write.</summary>
public static class Cbor
{
    public static byte[] Encode(User user)
    {
        var writer = new CborWriter();
        writer.WriteStartMap(3);
        writer.WriteTextString("id");
        writer.WriteInt32(user.Id);
        writer.WriteTextString("name");
        writer.WriteTextString(user.Name);
        writer.WriteTextString("createdAt");
        writer.WriteTextString(user.CreatedAt.ToString("yyyy-MM-ddTHH:mm:ss.FFFFFFFK", CultureInfo.InvariantCulture));
        writer.WriteEndMap();
        return writer.Encode();
    }

    public static byte[] Encode(List<User> users)
    {
        var writer = new CborWriter();
        writer.WriteStartArray(users.Count);
        users.ForEach(user => writer.WriteEncodedValue(Encode(user)));
        writer.WriteEndArray();
        return writer.Encode();
    }
}
