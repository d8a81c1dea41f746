using Padding;
using Whichwire;

public sealed class PaddedAdapter : Library
{
    public override string Format => "json";

    public override string Version => VersionOf(typeof(PaddedJson));

    public override Codec Open<TModel>(Message message) => Generated.Messages.Split(',').Contains(message.Name)
        ? new Codec<TModel>(PaddedJson.Write, PaddedJson.Read<TModel>)
        : throw new ArgumentException("the generate command didn't get " + message.Name);
}
