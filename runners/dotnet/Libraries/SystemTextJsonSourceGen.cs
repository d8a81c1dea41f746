using System.Buffers;
using System.Text.Json;
using System.Text.Json.Serialization.Metadata;

namespace Whichwire.Libraries;

/// <summary>The same serializer as by reflection, on the contracts that the source generator wrote.</summary>
internal sealed class SystemTextJsonSourceGen : SystemTextJson
{
    protected override JsonSerializerOptions Options() => ModelContext.Default.Options;

    // An encoder in the options would switch the generated fast path off, so the writer carries it.
    protected override Func<TModel, byte[]> Encode<TModel>(JsonTypeInfo<TModel> contract)
    {
        var buffer = new ArrayBufferWriter<byte>();
        return value =>
        {
            buffer.ResetWrittenCount();
            Write(value, buffer, contract);
            return buffer.WrittenSpan.ToArray();
        };
    }
}
