using System.Text.Json;

namespace Whichwire.Libraries;

/// <summary>The same calls as by reflection, on the contracts that the source generator wrote.</summary>
internal sealed class SystemTextJsonSourceGen : SystemTextJson
{
    protected override JsonSerializerOptions Options() => ModelContext.Default.Options;
}
