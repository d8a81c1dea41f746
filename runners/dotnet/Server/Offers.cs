using Microsoft.Extensions.Primitives;
using Microsoft.Net.Http.Headers;

namespace Whichwire.Server;

/// <summary>A media type, and the objects of the library that serves it.</summary>
/// <param name="isAlias">True for all but a format's first type, which alone a wildcard matches.</param>
internal sealed class Offer(string mediaType, bool isAlias, Store store)
{
    private readonly MediaTypeHeaderValue parsed = new(mediaType);

    public string MediaType => mediaType;

    public Store Store => store;

    /// <summary>The quality, specificity and earliness of the most specific range that matches.</summary>
    public (double Quality, int Specificity, int Earliness) Rank(IList<MediaTypeHeaderValue> ranges)
    {
        (double Quality, int Specificity, int Earliness) rank = default;
        for (var i = 0; i < ranges.Count; i++)
        {
            var range = ranges[i];
            var specificity = range.MediaType.Equals(mediaType, StringComparison.OrdinalIgnoreCase) ? 3
                : isAlias ? 0
                : range.MatchesAllTypes ? 1
                : range.MatchesAllSubTypes && range.Type.Equals(parsed.Type, StringComparison.OrdinalIgnoreCase) ? 2
                : 0;
            if (specificity > rank.Specificity)
            {
                rank = (range.Quality ?? 1, specificity, -i);
            }
        }
        return rank;
    }
}

/// <summary>Chooses a library for each format, and a media type for each request.</summary>
internal sealed class Offers
{
    private readonly List<Offer> offers = [];

    public Offers(Config config, Data data, IEnumerable<KeyValuePair<string, Func<Library>>> libraries)
    {
        foreach (var (name, create) in libraries)
        {
            if (create() is var library && TakesPlainClasses(library))
            {
                Libraries[name] = library;
            }
        }
        foreach (var format in config.Formats)
        {
            var candidates = Libraries.Keys.Where(name => Libraries[name].Format == format.Name).ToList();
            if ((candidates.Find(config.Libraries.Contains) ?? candidates.FirstOrDefault()) is { } chosen)
            {
                Chosen[format.Name] = chosen;
                var store = new Store(Libraries[chosen], data, holdsPlain: config.Objects != "generated");
                offers.AddRange(format.MediaTypes.Select((mediaType, i) => new Offer(mediaType, i > 0, store)));
            }
        }
    }

    public OrderedDictionary<string, Library> Libraries { get; } = [];

    public Dictionary<string, string> Chosen { get; } = [];

    public string[] MediaTypes => [.. offers.Select(offer => offer.MediaType)];

    public Offer? ForBody(string? contentType) =>
        MediaTypeHeaderValue.TryParse(contentType, out var parsed)
            ? offers.Find(offer => parsed.MediaType.Equals(offer.MediaType, StringComparison.OrdinalIgnoreCase))
            : null;

    public Offer? ForReply(StringValues accept)
    {
        if (offers.Find(offer => offer.MediaType == accept) is { } named)
        {
            return named;
        }
        if (!MediaTypeHeaderValue.TryParseList(accept, out var ranges))
        {
            return offers[0];
        }
        var best = offers.MaxBy(offer => offer.Rank(ranges))!;
        return best.Rank(ranges).Quality > 0 ? best : null;
    }

    // A user's adapter may have types of its own, or fail on this schema.
    private static bool TakesPlainClasses(Library library)
    {
        try
        {
            var isBuiltIn = library.GetType().Assembly == typeof(Library).Assembly;
            return isBuiltIn || Records.Root.Open(library).ValueType == Records.Root.ModelType;
        }
        catch (Exception)
        {
            return false;
        }
    }
}
