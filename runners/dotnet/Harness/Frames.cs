using System.Buffers.Binary;

namespace Whichwire;

internal static class Frames
{
    /// <summary>Reads a file of one or more messages, each after its length.</summary>
    public static byte[][] Read(string path)
    {
        ReadOnlySpan<byte> file = File.ReadAllBytes(path);
        List<byte[]> messages = [];
        while (!file.IsEmpty)
        {
            var end = sizeof(uint) + BinaryPrimitives.ReadInt32LittleEndian(file);
            messages.Add(file[sizeof(uint)..end].ToArray());
            file = file[end..];
        }
        return messages.Count > 0 ? [.. messages] : throw new InvalidDataException("the input holds no message");
    }
}
