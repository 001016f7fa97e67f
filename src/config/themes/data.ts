// The colours are those of the themes that ship with Zellij (MIT licence, copyright 2020 Zellij contributors).

export interface PackedTheme {
  /** Who made the colour scheme that Zellij's contributors adapted, where it has a life of its own. */
  after?: string;
  /** Each is "#rrggbb" or an index of the terminal's 256 colours. */
  colors: string;
  /**
   * A word for each of THEME_COMPONENTS (base, background and four emphases; empty if unset), then one for the
   * players. Each character is a place in `colors`, in base 36.
   */
  uses: string;
}

export const PACKED_THEMES: Readonly<Record<string, PackedTheme>> = {
  ansi: {
    colors: "15 0 9 6 2 5 8 7 1 4 3",
    uses: "012345 062345 178095 148259 412345 012345 062345 012345 062345  412351 215222 413159 81a111 591a318111",
  },
  ao: {
    colors: "#f3f4f6 #000000 #e59728 #6eb0ff #3c6eb4 #d2a8ff #2c5484 #acc4e4 #45b1e8 0 #ffba00",
    uses: "012345 062345 171085 141258 492345 012345 062345 012345 062345  492359 295222 493158 19a999 589a391999",
  },
  "atelier-sulphurpool": {
    after: "Bram de Haan",
    colors: "#f5f7ff #202746 #c76b29 #22a2c9 #ac9739 #9c637a #979db4 #c94922 #3d8fd1 0 #293256 #c08b30",
    uses: "012345 062345 167085 147258 492345 012345 0a2345 012345 0a2345  492359 295222 493158 79b999 589b397999",
  },
  "ayu-dark": {
    after: "Ike Ku",
    colors: "#cccac2 #131721 #ff8f40 #73b8ff #aad94c #d2a6ff #475266 #bfbdb6 #f07178 #59c2ff 0 #e6b450",
    uses: "012345 062345 178095 148259 4a2345 012345 062345 012345 062345  4a235a 2a5222 4a3159 8abaaa 59ab3a8aaa",
  },
  "ayu-light": {
    after: "Ike Ku",
    colors: "#fcfcfc #e7eaed #fa8d3e #478acc #86b300 #a37acc #035bd6 #5c6166 #f07171 #399ee6 0 #ffaa33",
    uses: "012345 062345 178095 148259 4a2345 012345 062345 012345 062345  4a235a 2a5222 4a3159 8abaaa 59ab3a8aaa",
  },
  "ayu-mirage": {
    after: "Ike Ku",
    colors: "#c7c7c7 #1a1f29 #ffad66 #444b55 #d5ff80 #dfbfff #409fff #cccac2 #f28779 #73d0ff 0 #ffcc77",
    uses: "012345 062345 178095 148259 4a2345 012345 062345 012345 062345  4a235a 2a5222 4a3159 8abaaa 59ab3a8aaa",
  },
  "blade-runner": {
    colors: "#ffffff #000000 #ff8c0d #00e5e5 #00ff00 #ff00ff #1a1a1a #2bbff4 #ff355e #00d9e3 0 #ffe600",
    uses: "012345 062345 178095 148259 4a2345 012345 062345 012345 062345  4a235a 2a5222 4a3159 8abaaa 59ab3a8aaa",
  },
  "catppuccin-frappe": {
    after: "the Catppuccin project",
    colors: "#c6d0f5 #292c3c #ef9f76 #99d1db #a6d189 #f4b8e4 #626880 #e78284 #8caaee 0 #e5c890",
    uses: "012345 062345 107085 147258 492345 012345 062345 012345 062345  492359 295222 493158 79a999 589a397999",
  },
  "catppuccin-latte": {
    after: "the Catppuccin project",
    colors: "#4c4f69 #dce0e8 #fe640b #04a5e5 #40a02b #d20f39 #acb0be #ea76cb #5c5f77 #1e66f5 0 #8839ef #df8e1d",
    uses: "012345 062347 187097 145279 4a2347 012347 062347 012347 062347  4a237a 2a5b22 4a3179 5acaaa 79ac3a5aaa",
  },
  "catppuccin-macchiato": {
    after: "the Catppuccin project",
    colors: "#cad3f5 #1e2030 #f5a97f #91d7e3 #a6da95 #f5bde6 #5b6078 #ed8796 #8aadf4 0 #eed49f",
    uses: "012345 062345 107085 147258 492345 012345 062345 012345 062345  492359 295222 493158 79a999 589a397999",
  },
  "catppuccin-mocha": {
    after: "the Catppuccin project",
    colors: "#cdd6f4 #181825 #fab387 #89dceb #a6e3a1 #f5c2e7 #585b70 #f38ba8 #89b4fa 0 #f9e2af",
    uses: "012345 062345 107085 147258 492345 012345 062345 012345 062345  492359 295222 493158 79a999 589a397999",
  },
  "cyber-noir": {
    colors: "#91f3e4 #000000 #ff7f50 #00e5e5 #00ff00 #ff00ff #0b0e1a #ff578d #3377ff 0 #ffd700",
    uses: "012345 062345 107085 147258 492345 012345 062345 012345 062345  492359 295222 493158 79a999 589a397999",
  },
  dayfox: {
    after: "EdenEast",
    colors: "#643f61 #d3c7bb #955f61 #287980 #396847 #6e33ce #3d2b5a #a5222f #2848a9 0 #ac5402",
    uses: "012345 042345 167085 147258 492345 012345 042345 012345 042345  492359 295222 493158 79a999 589a397999",
  },
  dracula: {
    after: "Zeno Rocha",
    colors: "#ffffff #000000 #ffb86c #8be9fd #50fa7b #ff79c6 #282a36 #f8f8f2 #ff5555 #6272a4 0 #f1fa8c",
    uses: "012345 062345 178095 148259 4a2345 012345 062345 012345 062345  4a235a 2a5222 4a3159 8abaaa 59ab3a8aaa",
  },
  "everforest-dark": {
    after: "sainnhe",
    colors: "#d3c6aa #4b565c #ff9e64 #83c092 #a7c080 #d699b6 #e67e80 #7fbbb3 0 #dbbc7f",
    uses: "012345 132345 106075 146257 482345 012345 132345 012345 132345  482358 285222 483157 689888 5789386888",
  },
  "everforest-light": {
    after: "sainnhe",
    colors:
      "#5c6a72 #f2efdf #ff9e64 #35a77c #8da101 #df69ba #dfddc8 #fff9e8 #829181 #4f585e #3a94c5 0 #e5dfc5 #f85552 #dfa000",
    uses: "012345 672345 1896a5 14925a 4b2345 002345 0c2345 002345 072345  4b235b 2b5222 4b305a dbebbb 5abe3bdbbb",
  },
  "flexoki-dark": {
    after: "Steph Ango",
    colors:
      "#cecdc3 #282726 #da702c #3aa99f #879a39 #8b7ec8 #fffcf0 #343331 #b7b5ac #403e3c #af3029 #5e409d #205ea6 #d0a215 #100f0f 0 #575653 #4385be #d14d41",
    uses: "012345 672345 189abc 1deabc df2345 012345 072345 012345 072345 gf235f df235f 2f5222 4f315h ifdfff 5hfd3fifff",
  },
  "gruber-darker": {
    after: "Jason Blevins and Alexey Kutepov",
    colors:
      "#e4e4ef #181818 #95a99f #96a6c8 #73c936 #ffdd33 #282828 #ffffff #cc8c3c #9e95c7 #000000 #f4f4ff #453d41 #484848 #ff4f58 #f43841 #c73c3f",
    uses: "012345 067543 062839 a5b743 517b34 012384 0c7543 012384 bd7543  517b43 417539 417539 e17539 543928efg7",
  },
  "gruvbox-dark": {
    after: "Pavel Pertsev",
    colors: "#fbf1c7 #3c3836 #d65d0e #689d6a #98971a #b16286 #504945 #ebdbb2 #cc241d #458588 0 #d79921",
    uses: "012345 062345 178095 148259 4a2345 012345 062345 012345 062345  4a235a 2a5222 4a3159 8abaaa 59ab3a8aaa",
  },
  "gruvbox-light": {
    after: "Pavel Pertsev",
    colors: "#3c3836 #ebdbb2 #980005 #689d6a #79740e #b16286 #d5c4a1 #504945 #d65d0e #458588 0 #d79921",
    uses: "012345 062345 178095 148259 4a2345 012345 062345 012345 062345  4a235a 2a5222 4a3159 8abaaa 59ab3a8aaa",
  },
  "iceberg-dark": {
    after: "cocopon",
    colors: "#c6c8d1 #1e2132 #e2a578 #89b8c2 #84a0c6 #a093c7 #161821 #e27878 #b4be82 0 #e2a478",
    uses: "012345 062345 107085 147258 492345 012345 062345 012345 062345  492359 295222 493158 79a999 589a397999",
  },
  "iceberg-light": {
    after: "cocopon",
    colors: "#33374c #dcdfe7 #c67439 #3f83a6 #2d539e #7759b4 #e8e9ec #cc517a #668e3d 0 #c57339",
    uses: "012345 062345 107085 147258 492345 012345 062345 012345 062345  492359 295222 493158 79a999 589a397999",
  },
  kanagawa: {
    after: "rebelot",
    colors: "#dcd7ba #16161d #ffa066 #7fb4ca #76946a #957fb8 #c34043 #7e9cd8 0 #ff9e3b",
    uses: "012345 142345 106075 146257 482345 012345 142345 012345 142345  482358 285222 483157 689888 5789386888",
  },
  lucario: {
    after: "Raphael Amorim",
    colors: "#f8f8f2 #19242f #e94b35 #8bf4fd #199c4b #ca94ff #2b3e5a #5c98cd 0 #f0cc04",
    uses: "012345 062345 102075 142257 482345 012345 062345 012345 062345  482358 285222 483157 289888 5789382888",
  },
  menace: {
    colors: "#ffffff #04399d #ffb86c #8be9fd #50fa7b #ff79c6 #282a36 #e3a555 #f74c17 #6272a4 0 #f1fa8c",
    uses: "012345 062345 178095 148259 4a2345 012345 062345 012345 062345  4a235a 2a5222 4a3159 8abaaa 59ab3a8aaa",
  },
  "molokai-dark": {
    after: "Tomas Restrepo",
    colors: "#ffffff #000000 #fd971f #00ffff #008c00 #ae81ff #1b1d1e #f8f8f0 #ff0000 #66d9ef 0 #ffff00",
    uses: "012345 062345 178095 148259 4a2345 012345 062345 012345 062345  4a235a 2a5222 4a3159 8abaaa 59ab3a8aaa",
  },
  "night-owl": {
    after: "Sarah Drasner",
    colors: "#feffff #051525 #fab387 #5ec4a9 #67d679 #be94e4 #d7dde9 #dd5e56 #8aa8f8 0 #b6d976",
    uses: "012345 142345 167085 147258 492345 012345 012345 012345 012345  492359 295222 493158 79a999 589a397999",
  },
  nightfox: {
    after: "EdenEast",
    colors: "#aeafb0 #29394f #f4a261 #63cdcf #81b29a #9d79d6 #cdcecf #c94f6d #719cd6 0 #192330 #dbc074",
    uses: "012345 012345 167085 147258 492345 012345 0a2345 012345 0a2345  492359 295222 493158 79b999 589b397999",
  },
  nord: {
    after: "Sven Greb",
    colors: "#e5e9f0 #3b4252 #d08770 #88c0d0 #a3be8c #b48ead #d8dee9 #bf616a #81a1c1 0 #2e3440 #ebcb8b",
    uses: "012345 012345 167085 147258 492345 012345 0a2345 012345 0a2345  492359 295222 493158 79b999 589b397999",
  },
  "one-half-dark": {
    after: "Son A. Pham",
    colors: "#e9e1fe #1b1d23 #d8854c #56b6c2 #98c379 #c678dd #282c34 #dcdfe4 #e33f4c #61afef 0 #e5c07b",
    uses: "012345 062345 178095 148259 4a2345 012345 062345 012345 062345  4a235a 2a5222 4a3159 8abaaa 59ab3a8aaa",
  },
  onedark: {
    after: "the Atom project",
    colors: "#cccccc #1d2025 #d19a66 #56b6c2 #98c379 #c678dd #abb2bf #be5046 #61afef 0 #282c34 #e5c07b",
    uses: "012345 012345 167085 147258 492345 012345 0a2345 012345 0a2345  492359 295222 493158 79b999 589b397999",
  },
  "pencil-light": {
    after: "Reed Esau",
    colors: "#424242 #f1f1f1 #d75f5f #20a5ba #10a778 #008ec4 #005f87 #b6d6fd 0 #a89c14",
    uses: "012345 012345 167057 147275 412347 012347 012347 012347 012347  482378 285222 483175 789888 7589387888",
  },
  "retro-wave": {
    colors: "#ffffff #000000 #ff6611 #00e5e5 #00ff00 #ff00ff #1a1a1a #ff9900 #ff355e #00d9e3 0 #ffe600",
    uses: "012345 062345 178095 148259 4a2345 012345 062345 012345 062345  4a235a 2a5222 4a3159 8abaaa 59ab3a8aaa",
  },
  "solarized-dark": {
    after: "Ethan Schoonover",
    colors: "#eee8d5 #073642 #cb4b16 #2aa198 #859900 #d33682 #fdf6e3 #dc322f #268bd2 0 #002b36 #b58900",
    uses: "012345 012345 167085 147258 492345 012345 0a2345 012345 0a2345  492359 295222 493158 79b999 589b397999",
  },
  "solarized-light": {
    after: "Ethan Schoonover",
    colors: "#eee8d5 #073642 #cb4b16 #2aa198 #859900 #d33682 #657b83 #dc322f #268bd2 0 #fdf6e3 #b58900",
    uses: "012345 012345 167085 147258 492345 012345 0a2345 012345 0a2345  492359 295222 493158 79b999 589b397999",
  },
  terafox: {
    after: "EdenEast",
    colors: "#cbd9d8 #254147 #ff8349 #a1cdd8 #7aa4a1 #ad5c7c #e6eaea #e85c51 #5a93aa 0 #152528 #fda47f",
    uses: "012345 012345 167085 147258 492345 012345 0a2345 012345 0a2345  492359 295222 493158 79b999 589b397999",
  },
  "tokyo-night": {
    after: "enkia and Folke Lemaitre",
    colors: "#c0caf5 #383e5a #ff9e64 #2ac3de #9ece6a #bb9af7 #a9b1d6 #f93357 #7aa2f7 0 #e0af68",
    uses: "012345 012345 167085 147258 492345 012345 012345 012345 012345  492359 295222 493158 79a999 589a397999",
  },
  "tokyo-night-dark": {
    after: "enkia and Folke Lemaitre",
    colors: "#c0caf5 #1a1b26 #ff9e64 #2ac3de #9ece6a #bb9af7 #383e5a #a9b1d6 #f93357 #7aa2f7 0 #e0af68",
    uses: "012345 062345 678095 648259 4a2345 012345 062345 012345 062345  4a235a 2a5222 4a3659 8abaaa 59ab3a8aaa",
  },
  "tokyo-night-light": {
    after: "enkia and Folke Lemaitre",
    colors: "#8289ac #0f0f14 #965027 #0f4b6e #485e30 #5a4a78 #d5d6db #343b58 #ba4b60 #34548a 0 #8f5e15",
    uses: "012345 062345 178095 148259 4a2345 012345 062345 012345 062345  4a235a 2a5222 4a3159 8abaaa 59ab3a8aaa",
  },
  "tokyo-night-storm": {
    after: "enkia and Folke Lemaitre",
    colors: "#c0caf5 #383e5a #ff9e64 #2ac3de #9ece6a #bb9af7 #24283b #a9b1d6 #f93357 #7aa2f7 0 #e0af68",
    uses: "012345 062345 178095 148259 4a2345 012345 062345 012345 062345  4a235a 2a5222 4a3159 8abaaa 59ab3a8aaa",
  },
  vesper: {
    after: "Rauno Freiberg",
    colors: "#a0a0a0 #101010 #ffc799 #ea83a5 #90b99f #e29eca #ffffff #f5a191 #aca1cf 0 #e6b99d",
    uses: "012345 012345 167085 147258 492345 012345 012345 012345 012345  492359 295222 493158 79a999 589a397999",
  },
};
