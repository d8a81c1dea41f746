using System.Buffers.Binary;
using System.Globalization;
using System.Text;
using System.Text.Json;

namespace Whichwire;

/// <summary>The two forms of the OUTPUT file's entries.</summary>
internal static class Output
{
    public static byte[] Frame(byte[] message)
    {
        var frame = new byte[sizeof(uint) + message.Length];
        BinaryPrimitives.WriteInt32LittleEndian(frame, message.Length);
        message.CopyTo(frame, sizeof(uint));
        return frame;
    }

    public static byte[] Line(object? peeked) => Encoding.UTF8.GetBytes(Spell(peeked) + "\n");

    private static string Spell(object? peeked) => peeked switch
    {
        null => "null",
        bool flag => flag ? "true" : "false",
        string text => $"\"{JsonEncodedText.Encode(text)}\"",
        float single => Spell((double)single),
        double number when !double.IsFinite(number) => Spell(number.ToString(CultureInfo.InvariantCulture)),
        _ => string.Create(CultureInfo.InvariantCulture, $"{peeked}"),
    };
}
