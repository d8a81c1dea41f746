public sealed class Unfinished : Whichwire.Library;
