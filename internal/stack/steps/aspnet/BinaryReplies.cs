using Microsoft.AspNetCore.Mvc;
using Microsoft.Net.Http.Headers;

internal static class BinaryReplies
{
    private const string MediaType = "application/x-protobuf";

    /// <summary>Encodes each 200 that holds a T, for a client that prefers the binary format. All else stays JSON.</summary>
    public static IEndpointConventionBuilder AlsoBinary<T>(this IEndpointConventionBuilder routes, Func<T, byte[]> encode) =>
        routes.AddEndpointFilter(async (call, next) =>
        {
            var result = await next(call);
            if (ValueOf(result) is not T value)
            {
                return result;
            }
            call.HttpContext.Response.Headers.Append(HeaderNames.Vary, HeaderNames.Accept);
            var accept = call.HttpContext.Request.GetTypedHeaders().Accept;
            var binary = Quality(accept, MediaType);
            return binary > 0 && binary >= Quality(accept, "application/json") ? Results.Bytes(encode(value), MediaType) : result;
        });

    private static object? ValueOf(object? result) => result switch
    {
        INestedHttpResult nested => ValueOf(nested.Result),
        IValueHttpResult ok and IStatusCodeHttpResult { StatusCode: 200 } => ok.Value,
        ObjectResult { StatusCode: null or 200 } ok => ok.Value,
        _ => result,
    };

    private static double Quality(IList<MediaTypeHeaderValue> accept, string type) =>
        accept.Where(range => range.MediaType.Equals(type, StringComparison.OrdinalIgnoreCase)).Max(range => (double?)(range.Quality ?? 1)) ?? 0;
}
